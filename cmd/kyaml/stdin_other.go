//go:build !unix

package main

import "io"

func pollable(in io.Reader) (_ io.Reader, restore func()) { return in, func() {} }
