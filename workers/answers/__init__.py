"""Explain, define and check, for every platform, the API and the command line.

`reference` needs no store; `private` adds the scorers, the explainer and what moderators are told; `wording` puts an
answer into a reader's language; and `public` is the little that may be said where everyone can see it.
"""
