// Python keeps its own signal handling beside a profiled extension module.
//
// RUN: %scratch && %cc -O2 -shared -fPIC -I%pyinclude %s -o extension.so
// RUN: %python %S/Inputs/use_extension.py && %expect step=600
//
// Asked to, the runtime also writes on a signal that Python leaves alone.
// RUN: rm default.profpb; PATHPROF_SIGNALS=1 %python %S/Inputs/use_extension.py terminate; test $? = 143
// RUN: %expect step=600 'sorted(endings) == ["exit 0", "signal 15 (SIGTERM)"]'
#include <Python.h>

static _Thread_local volatile int sink;

__attribute__((noinline)) static void step(void) { sink++; }

static PyObject* work(PyObject* self, PyObject* unused) {
  PyThreadState* state = PyEval_SaveThread();
  for (int i = 0; i < 100; i++) step();
  PyEval_RestoreThread(state);
  Py_RETURN_NONE;
}

static PyMethodDef methods[] = {{"work", work, METH_NOARGS}, {NULL}};
static PyModuleDef module = {PyModuleDef_HEAD_INIT, "extension", NULL, -1, methods};

PyMODINIT_FUNC PyInit_extension(void) { return PyModule_Create(&module); }
