package vscode_test

import "testing"

func TestDeployingFromTheForm(t *testing.T) { useEditor(t, "testdata/deploy.mjs") }
