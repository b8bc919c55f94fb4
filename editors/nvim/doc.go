// Package nvim holds no Go code but the tests that drive the Neovim plugin in
// real Neovim, with the scripts in testdata.
package nvim
