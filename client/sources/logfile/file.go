// Package logfile opens logs and reads their JSON lines, whatever state a crash or a shell left them in.
package logfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// MaxLine is the most bytes of a log that are held at once, and so the longest line.
	MaxLine = 64 << 20
	// headSize is enough to hold the first record's identifying fields in every format.
	headSize = 64 << 10
	// startSize is enough to hold the whole first record.
	startSize = 1 << 20
)

var (
	errNotRegular = errors.New("not a regular file")
	errLongUTF16  = fmt.Errorf("UTF-16 text of more than %d MiB: convert it to UTF-8", MaxLine>>20)
)

// A File is a log's text as UTF-8, without a byte order mark. What is appended after Open is not part
// of it, so two passes over a live log see the same lines.
type File struct {
	text     *io.SectionReader
	file     io.Closer
	modified time.Time
	// loaded is the buffer that Load reuses.
	loaded []byte
}

// Open opens a log, which may be compressed with Zstandard. Its errors name the file.
func Open(path string) (*File, error) { return openLog(path, false) }

// OpenStart is like Open, for a caller that wants only the first record. It may leave out the rest.
func OpenStart(path string) (*File, error) { return openLog(path, true) }

func openLog(path string, startOnly bool) (*File, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() { // opening a named pipe would block
		return nil, &fs.PathError{Op: "open", Path: path, Err: errNotRegular}
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	log, err := textOf(file, info.Size(), startOnly)
	if err != nil || log.file != file {
		file.Close()
	}
	if err != nil {
		return nil, &fs.PathError{Op: "read", Path: path, Err: err}
	}
	log.modified = info.ModTime()
	return log, nil
}

func textOf(file *os.File, size int64, startOnly bool) (*File, error) {
	var mark [len(zstdMagic)]byte
	if _, err := file.ReadAt(mark[:], 0); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if string(mark[:]) == zstdMagic {
		return inflate(file, startOnly)
	}
	text, err := decode(file, size, mark[:])
	return &File{text: text, file: file}, err
}

// Of returns a log that is in memory, and was last written at the given time.
func Of(text []byte, modified time.Time) *File {
	return &File{text: io.NewSectionReader(bytes.NewReader(text), 0, int64(len(text))), file: io.NopCloser(nil), modified: modified}
}

// decode keeps UTF-8 away from the transformer, which would cost a copy of every byte.
func decode(file *os.File, size int64, mark []byte) (*io.SectionReader, error) {
	switch {
	case string(mark[:3]) == "\ufeff":
		return io.NewSectionReader(file, 3, max(size-3, 0)), nil
	case string(mark[:2]) != "\xff\xfe" && string(mark[:2]) != "\xfe\xff":
		return io.NewSectionReader(file, 0, size), nil
	case size > MaxLine:
		return nil, errLongUTF16
	}
	text, err := io.ReadAll(transform.NewReader(io.LimitReader(file, size), unicode.BOMOverride(transform.Nop)))
	return io.NewSectionReader(bytes.NewReader(text), 0, int64(len(text))), err
}

// Close releases the file.
func (f *File) Close() error { return f.file.Close() }

// Size returns the length of the text in bytes.
func (f *File) Size() int64 { return f.text.Size() }

// Modified returns when the file was last written: the time of last resort for a log that has none.
func (f *File) Modified() time.Time { return f.modified }

func (f *File) reader() io.Reader { return io.NewSectionReader(f.text, 0, f.Size()) }

// Head returns the start of a file's text, as Source.Recognize wants it. It also serves to read a
// small companion file without trusting it to be small.
func Head(path string) ([]byte, error) {
	f, err := OpenStart(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f.reader(), headSize))
}
