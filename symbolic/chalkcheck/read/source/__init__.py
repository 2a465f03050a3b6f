"""The first stage of the reader: from files to a document tree with spans."""
