"""How any tool is declared, registered and run. The tools themselves are in the four toolsets beside it."""
