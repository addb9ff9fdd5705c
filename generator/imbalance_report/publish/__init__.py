"""Several reports under one index page, on a Pages branch or in a folder."""
