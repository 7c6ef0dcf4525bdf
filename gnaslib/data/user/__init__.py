"""Users' own graphs: from the files that they have to numbers."""
