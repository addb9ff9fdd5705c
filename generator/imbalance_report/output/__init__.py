"""Where reports go: the output folder, and a branch or a folder that is published."""
