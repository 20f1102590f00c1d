"""A function for each request, which takes the session and the request, and returns JSON."""
