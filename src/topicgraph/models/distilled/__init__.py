"""The distilled model: its lesson, its student, its space of texts and the regions in it."""
