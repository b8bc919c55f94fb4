package deploy

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/rogpeppe/go-internal/lockedfile"

	"github.com/kyaml/kyaml/analysis/workspace"
)

// A recordFolder holds the records of one swarm, a file for each. It is empty for a user with no home.
type recordFolder string

func recordFolderOf(target Target) recordFolder {
	all := swarmRecordsFolder()
	if all == "" {
		return ""
	}
	return recordFolder(filepath.Join(all, fmt.Sprintf("%.8x", sha256.Sum256([]byte(target.Server)))))
}

func swarmRecordsFolder() string {
	state := os.Getenv("XDG_STATE_HOME")
	if state == "" && runtime.GOOS == "windows" {
		state = os.Getenv("LocalAppData")
	}
	if state == "" {
		home, err := os.UserHomeDir()
		if err != nil {
			return ""
		}
		state = filepath.Join(home, ".local", "state")
	}
	return filepath.Join(state, "kyaml", "swarm")
}

func (f recordFolder) path(name string) string { return filepath.Join(string(f), name+".json") }

func (f recordFolder) records(ctx context.Context, _ string, names ...string) ([]*record, error) {
	all, err := f.allRecords(ctx)
	return slices.DeleteFunc(all, func(r *record) bool { return !slices.Contains(names, r.Name) }), err
}

func (f recordFolder) allRecords(context.Context) ([]*record, error) {
	if f == "" {
		return nil, fmt.Errorf("%w: neither XDG_STATE_HOME nor HOME is set", errNoAccess)
	}
	files, err := os.ReadDir(string(f))
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("%w: %w", errNoAccess, err)
	}
	var records []*record
	for _, file := range files {
		if name, isRecord := strings.CutSuffix(file.Name(), ".json"); isRecord {
			data, err := os.ReadFile(f.path(name))
			r := decodeRecord(data, name, f.path(name))
			if r.stamp = string(data); err != nil {
				r.problem = err
			}
			records = append(records, r)
		}
	}
	return records, nil
}

func (f recordFolder) write(_ context.Context, r *record) error {
	err := f.replace(r)
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS) || errors.Is(err, syscall.ENOTDIR) {
		return refusedWrite{err}
	}
	return err
}

func (f recordFolder) replace(r *record) error {
	data, err := json.MarshalIndent(r, "", "  ")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(string(f), 0o700); err != nil {
		return err
	}
	unlock, err := lockedfile.MutexAt(filepath.Join(string(f), "lock")).Lock()
	if err != nil {
		return err
	}
	defer unlock()
	if stored, _ := os.ReadFile(f.path(r.Name)); string(stored) != r.stamp {
		return errOvertaken
	}
	if err := workspace.WriteFile(f.path(r.Name), string(data), 0o600); err != nil {
		return err
	}
	r.stamp = string(data)
	return nil
}

func (f recordFolder) erase(_ context.Context, r *record) error { return os.Remove(f.path(r.Name)) }
