"""The techniques of extreme puzzles. Each is a generator of the deductions that it finds.

node         one candidate, or several of one digit; it is true if any of them is
strong link  two nodes that cannot both be false
weak link    two nodes that cannot both be true
ALS          an almost locked set: n cells of one region with n + 1 digits between them

They have the names that HoDoKu gives them, and run in plain Python: a level never
needs them, and a hint should not wait for a compiler.
"""
