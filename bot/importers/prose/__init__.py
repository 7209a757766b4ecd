"""Text that is read a sentence at a time, and the documents that hold it."""
