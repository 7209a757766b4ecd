"""Lists of records, in JSON or in a table, whichever program wrote them."""
