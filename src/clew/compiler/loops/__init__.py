"""The search loops and the rules' adapters. They are translated, and never run in Python.

Each loop works for a budget of nodes, as a kernel does, and keeps its state in C records.
"""
