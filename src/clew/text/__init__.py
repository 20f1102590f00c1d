"""The front stage of all text. A reader only says whether its rows are its format, and their sense.

decoding  Bytes become lines, as their typist saw them.
markup    Markdown comes off. `nested` and `fields.unquoted` do the same for a program's lists.
fields    The delimiter is found, and a line becomes fields.
titles    Text, sizes and counts above and below the rows are set aside.
labels    So are the numbers, letters and names of rows and columns.
table     All of that, for a text that is held whole. Sudokus are streamed through the same steps.
"""
