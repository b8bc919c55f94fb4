// Package form holds the page in which people fill in a template. It is plain
// JavaScript, typed by JSDoc and model.d.ts, so that building kyaml needs no Node.
package form

import "embed"

// Files is what a browser needs, starting at index.html.
//
//go:embed *.html *.css *.js *.svg
var Files embed.FS
