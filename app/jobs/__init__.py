"""Work off the reply's path: the workers, and a handler for each kind of job."""
