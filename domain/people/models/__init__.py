"""What users spend on models: each call, and how much a day allows."""
