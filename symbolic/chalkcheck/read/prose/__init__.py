"""The second stage of the reader: one grammar of mathematical English, from paragraphs to clauses.

`words` cuts paragraphs into sentences of words and `formulas`. `grammar` parses each by the tables in
`phrases`, with `descriptions` for its noun phrases. The result is `clauses`, and later stages see no English.
"""
