//go:build !unix

package disk

import (
	"io/fs"
	"os"
)

// copyOwner has nothing to do where a new file inherits its rights from its folder.
func copyOwner(*os.File, fs.FileInfo) {}
