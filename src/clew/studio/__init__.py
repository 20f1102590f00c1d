"""`clew studio`: a page in the browser, and the local server that holds all its rules.

request  JSON from the page, posted to the name of a handler. It is answered with JSON, or refused
         with a 4xx status and a message for the user.
job      The thread in which one request is answered, which can be cancelled.
session  What the server caches between requests. The page can supply all of it again.
origin   What the page knows the command's source by, so that it keeps work for each.
run      A finished search, whose states the player asks for.
choices  The aims that suit a subject, each with its methods.

The page's modules are in `static`, where `main.js` is the place to start. The player, which a saved
page has too, is in `clew.player`.
"""
