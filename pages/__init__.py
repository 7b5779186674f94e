"""The explorer: `views` are the pages, `sections` their parts, `widgets` what they share, `figures` the plots."""
