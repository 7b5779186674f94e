"""What users can ask for, one module for each kind of question."""
