from kindof.pages.sections import growing
from kindof.pages.widgets.frame import heading

heading(
    "Grow", "Where do new terms belong in your taxonomy? Review each verdict, and get your own file back."
)
growing.show()
