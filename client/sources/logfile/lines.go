package logfile

import (
	"bufio"
	"errors"
	"io"
	"math/bits"
	"sync"
)

var readers = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, 256<<10) }}

type line struct {
	number int
	// text is valid until the next line is read. It is nil if the line is longer than MaxLine.
	text         []byte
	offset, size int64
	// open is true of a last line that has no line feed, which may still be being written.
	open bool
}

// eachLine measures a line that overflows the read buffer before it reads it again in one piece. That
// way a long line takes one allocation, and a line over the limit takes none.
func (f *File) eachLine(visit func(line) error) error {
	reader := readers.Get().(*bufio.Reader)
	reader.Reset(f.Reader())
	defer func() {
		reader.Reset(nil)
		readers.Put(reader)
	}()

	var long []byte
	for l := (line{number: 1}); !l.open; l = (line{number: l.number + 1, offset: l.offset + l.size, open: l.open}) {
		text, err := reader.ReadSlice('\n')
		l.text, l.size = text, int64(len(text))
		for errors.Is(err, bufio.ErrBufferFull) {
			text, err = reader.ReadSlice('\n')
			l.text, l.size = nil, l.size+int64(len(text))
		}
		if l.open = errors.Is(err, io.EOF); err != nil && !l.open {
			return err
		}
		if l.text == nil && l.size <= MaxLine {
			if int64(len(long)) < l.size {
				long = make([]byte, 1<<bits.Len64(uint64(l.size-1)))
			}
			n, err := f.text.ReadAt(long[:l.size], l.offset)
			if err != nil && !errors.Is(err, io.EOF) {
				return err
			}
			l.text = long[:n]
		}
		if err := visit(l); err != nil {
			return err
		}
	}
	return nil
}
