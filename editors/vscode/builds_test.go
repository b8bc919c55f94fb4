package vscode_test

import "testing"

func TestBuildsAndRoles(t *testing.T) { useEditor(t, "testdata/builds.mjs") }
