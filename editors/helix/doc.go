// Package helix holds no Go code but the test that tries languages.toml in real
// Helix, inside tmux.
package helix
