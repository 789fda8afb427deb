// Package likelihood refines estimated positions by sweeps in which every node
// takes a Newton step on its own likelihood, given the others.
//
// Under a smooth link the step is Fisher scoring, tempered by the ball's law,
// and yields a covariance for each node. Under a step link the likelihood is
// flat wherever it is not zero, so the sweeps look for positions that put every
// pair on the right side of the step by a small margin. Which of the two a link
// is follows from its values alone, so any [model.Link] will do.
//
// No result depends on the number of threads or on how the graph is stored.
// It imports model, theory, graph, sched, input and kernels.
package likelihood
