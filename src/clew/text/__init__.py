"""Tokenizing text into rows of fields. Readers only recognise and interpret those rows.

decoding  Bytes become lines (in `clew.core`).
markup    Markdown comes off. `nested` and `fields.unquoted` do the same for a program's lists.
fields    The delimiter is found, and a line becomes fields.
titles    Text, sizes and counts above and below the rows are set aside.
labels    So are the numbers, letters and names of rows and columns.
table     All of that, for a text that is held whole. Sudokus are streamed through the same steps.
"""
