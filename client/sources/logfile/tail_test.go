package logfile

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chronicle/chronicle/client/sources"
	"github.com/chronicle/chronicle/internal/logparse/rawjson"
)

func TestATailReadsOnlyWhatWasAppended(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	var applied []int
	tail := Follow(path, func() string { return "" }, func(context.Context, *File) (Parser, error) {
		return Parser{Send: func(sources.Sink) error { return nil }, Format: Format{
			Decode: func(s *rawjson.Scanner) bool { return s.Value().IsObject() },
			Apply:  func(s Span) error { applied = append(applied, s.Line); return nil },
		}}, nil
	})
	for _, step := range []struct {
		log   string
		lines []int
	}{
		{"{}\n{}\n{", []int{1, 2}},
		{"{}\n{}\n{}\n{}\n", []int{3, 4}},
		{"{}\n{}\n{}\n{}\n", nil},
		{"{}\n{}\n{  }\n{}\n", []int{1, 2, 3, 4}},
	} {
		applied = nil
		require.NoError(t, os.WriteFile(path, []byte(step.log), 0o600))
		require.NoError(t, tail(t.Context(), nil))
		assert.Equal(t, step.lines, applied)
	}
}
