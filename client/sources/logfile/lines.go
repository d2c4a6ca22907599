package logfile

import (
	"bufio"
	"errors"
	"io"
	"sync"
)

var readers = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, 256<<10) }}

func release(reader *bufio.Reader) {
	reader.Reset(nil)
	readers.Put(reader)
}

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
func (f *File) eachLine(from cursor, visit func(line) error) error {
	reader := readers.Get().(*bufio.Reader)
	reader.Reset(io.NewSectionReader(f.text, from.offset, f.Size()-from.offset))
	defer release(reader)

	for l := (line{number: from.lines, offset: from.offset}); !l.open; {
		l = line{number: l.number + 1, offset: l.offset + l.size}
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
			if l.text, err = f.Load(Span{Offset: l.offset, Size: l.size}); err != nil {
				return err
			}
		}
		if err := visit(l); err != nil {
			return err
		}
	}
	return nil
}
