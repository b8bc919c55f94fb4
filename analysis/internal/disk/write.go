package disk

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

var errChanged = errors.New("changed while kyaml was working on it, so it was not written; run the command again")

// Write replaces the file with text, in the encoding that it was read in. At
// any moment the file is whole, old or new, and it keeps its mode, its owner
// and the symbolic links to it. Write refuses a file that is read-only or that
// has changed since it was read.
func (s *Source) Write(text string) error {
	if s.path == "" {
		return errors.New("cannot be written: it is not a regular file")
	}
	stored := s.Encode(text)
	err := s.replace(stored)
	switch {
	case err == nil:
		s.Text, s.stored = text, stored
	case errors.Is(err, fs.ErrNotExist):
		return errChanged
	case !errors.Is(err, errChanged):
		return Plainly("cannot be written", err)
	}
	return err
}

func (s *Source) replace(stored string) error {
	path := s.path
	info, err := os.Lstat(path)
	if err == nil && info.Mode()&fs.ModeSymlink != 0 {
		if path, err = filepath.EvalSymlinks(path); err == nil {
			info, err = os.Stat(path)
		}
	}
	if err != nil {
		return err
	}
	// A rename would go through, but whoever took the permission away meant it.
	if info.Mode()&0o222 == 0 {
		return errors.New("it is read-only")
	}
	return writeAtomically(path, stored, info.Mode(), info, func() error { return expectContent(path, s.stored) })
}

// WriteFile is like [os.WriteFile], but at any moment the file is whole, old or
// new, and it gets the mode even if it existed. The error names the path.
func WriteFile(path, text string, mode fs.FileMode) error {
	if err := writeAtomically(path, text, mode, nil, func() error { return nil }); err != nil {
		return Plainly(path+" cannot be written", err)
	}
	return nil
}

// writeAtomically fills a new file, with the owner of old if that is not nil, and
// renames it to path unless lastCheck fails.
func writeAtomically(path, text string, mode fs.FileMode, old fs.FileInfo, lastCheck func() error) error {
	file, err := os.CreateTemp(filepath.Dir(path), ".kyaml-*.tmp")
	if err != nil {
		return Plainly("no new file can be made in its folder", err)
	}
	if _, err = file.WriteString(text); old != nil {
		copyOwner(file, old)
	}
	if err = cmp.Or(err, file.Chmod(mode), file.Sync(), file.Close(), lastCheck()); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		os.Remove(file.Name())
	}
	return err
}

// expectContent compares the bytes, since two writes can share a time and a
// size. It opens the file for writing to learn whether this user may.
func expectContent(path, want string) error {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	chunk := make([]byte, min(len(want)+1, 256<<10))
	for {
		n, err := file.Read(chunk)
		if n > len(want) || string(chunk[:n]) != want[:n] {
			return errChanged
		}
		want = want[n:]
		switch {
		case errors.Is(err, io.EOF) && want == "":
			return nil
		case errors.Is(err, io.EOF):
			return errChanged
		case err != nil:
			return err
		}
	}
}
