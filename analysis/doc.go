// Package analysis holds the editor features: completion, hover, navigation,
// outlines and colouring. Each is a function of an immutable [workspace.File]
// that takes and returns byte offsets of the file, and plain data. All are safe
// for concurrent use, and work on half-typed text.
package analysis
