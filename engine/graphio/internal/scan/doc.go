// Package scan turns a file into lines, and lines into cells. It knows nothing
// of graphs. Of the engine it imports only input and result.
package scan
