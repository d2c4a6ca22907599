package logfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/klauspost/compress/zstd"
)

const (
	zstdMagic = "\x28\xb5\x2f\xfd"
	// mostInMemory is how much of a compressed log's text is held. A longer one goes to a temporary file.
	mostInMemory = 8 << 20
	mostInflated = 4 << 30
	// largestWindow is the most that the zstd command itself accepts unasked.
	largestWindow = 128 << 20
)

var errLongInflated = fmt.Errorf("more than %d GiB once decompressed: decompress it yourself", mostInflated>>30)

// inflate returns a compressed log's text or, if startOnly, no more than its start.
func inflate(compressed io.Reader, startOnly bool) (*File, error) {
	decoder, err := zstd.NewReader(compressed, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(largestWindow))
	if err != nil {
		return nil, err
	}
	defer decoder.Close()
	held := int64(mostInMemory)
	if startOnly {
		held = startSize
	}
	start, err := io.ReadAll(io.LimitReader(decoder, held))
	if err != nil {
		return nil, fmt.Errorf("decompress: %w", err)
	}
	if startOnly || len(start) < mostInMemory {
		return &File{text: io.NewSectionReader(bytes.NewReader(start), 0, int64(len(start))), file: io.NopCloser(nil)}, nil
	}
	spill, err := newScratch()
	if err != nil {
		return nil, err
	}
	size, err := io.Copy(spill, io.LimitReader(io.MultiReader(bytes.NewReader(start), decoder), mostInflated+1))
	if size > mostInflated {
		err = errLongInflated
	}
	if err != nil {
		return nil, errors.Join(err, spill.Close())
	}
	return &File{text: io.NewSectionReader(spill, 0, size), file: spill}, nil
}

// A scratch is a private temporary file. It has a log's unfiltered text, so it loses its name at once
// where the system allows that, and then not even a crash leaves it behind.
type scratch struct {
	*os.File
	named bool
}

func newScratch() (scratch, error) {
	file, err := os.CreateTemp("", "chronicle-log-")
	if err != nil {
		return scratch{}, err
	}
	return scratch{file, os.Remove(file.Name()) != nil}, nil
}

func (s scratch) Close() error {
	err := s.File.Close()
	if s.named {
		err = errors.Join(err, os.Remove(s.Name()))
	}
	return err
}
