// Libsvmgpu is the C interface on which the Python package is built, with -buildmode=c-shared.
// It is private to that package, and may change with it.
//
// Every call is a job, under a number that the caller chooses:
//
//	void svmgpu_start(int64_t job, char *operation, char *request);
//	char *svmgpu_wait(int64_t job, int64_t milliseconds);
//	void svmgpu_release(int64_t job);
//
// A request and a status are JSON, in which an array is an address, a type and a shape. The
// request's arrays are read in place, and the caller must keep them until it has released the job.
// A status lasts until the next call for its job. The caller waits in short slices, so that it
// can attend to signals, and releasing a job that is under way cancels it.
package main

func main() {}
