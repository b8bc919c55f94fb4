//go:build unix

package disk

import (
	"io/fs"
	"os"
	"syscall"
)

// copyOwner does what this user is allowed to: root sets the owner, and a member the group.
func copyOwner(file *os.File, like fs.FileInfo) {
	if owner, ok := like.Sys().(*syscall.Stat_t); ok && file.Chown(int(owner.Uid), int(owner.Gid)) != nil {
		_ = file.Chown(-1, int(owner.Gid))
	}
}
