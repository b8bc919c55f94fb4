package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// A member goes at the top of an archive, under its base name.
type member struct {
	path string
	mode fs.FileMode
}

type packer func(out io.Writer, members []member, stamp time.Time) error

func writeArchive(path string, pack packer, members []member, stamp time.Time) error {
	var archive bytes.Buffer
	if err := pack(&archive, members, stamp.UTC()); err != nil {
		return err
	}
	return os.WriteFile(path, archive.Bytes(), 0o644)
}

func writeTar(out io.Writer, members []member, stamp time.Time) error {
	compressed := gzip.NewWriter(out)
	archive := tar.NewWriter(compressed)
	for _, m := range members {
		data, err := os.ReadFile(m.path)
		if err != nil {
			return err
		}
		header := tar.Header{Name: filepath.Base(m.path), Mode: int64(m.mode), Size: int64(len(data)), ModTime: stamp}
		if err := archive.WriteHeader(&header); err != nil {
			return err
		}
		if _, err := archive.Write(data); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), compressed.Close())
}

func writeZip(out io.Writer, members []member, stamp time.Time) error {
	archive := zip.NewWriter(out)
	for _, m := range members {
		data, err := os.ReadFile(m.path)
		if err != nil {
			return err
		}
		header := zip.FileHeader{Name: filepath.Base(m.path), Method: zip.Deflate, Modified: stamp}
		header.SetMode(m.mode)
		entry, err := archive.CreateHeader(&header)
		if err != nil {
			return err
		}
		if _, err := entry.Write(data); err != nil {
			return err
		}
	}
	return archive.Close()
}
