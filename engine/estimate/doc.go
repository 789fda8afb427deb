// Package estimate turns degrees and eigenpairs into geometry: it chooses the
// linear eigenspace, estimates norms, positions and link parameters, judges the
// fit, and measures errors against the truth. Only the error measures ever see
// the true points. No result depends on the number of threads.
//
// It may import model, theory, graph, eigen, result, sched and input.
package estimate
