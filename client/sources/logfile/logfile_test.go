package logfile

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/chronicle/chronicle/client/sources"
	"github.com/chronicle/chronicle/client/sources/internal/sourcetest"
	"github.com/chronicle/chronicle/internal/logparse/rawjson"
)

func open(t *testing.T, content string) *File {
	f, err := Open(sourcetest.Write(t, t.TempDir(), "log", content))
	require.NoError(t, err)
	t.Cleanup(func() { f.Close() })
	return f
}

// records reads a format in which a record is an object with a member n.
func records(t *testing.T, content string) (names string, damaged []int, err error) {
	var n rawjson.Value
	err = open(t, content).Records(t.Context(), Format{
		Decode:  func(s *rawjson.Scanner) bool { n = s.Value().Get("n"); return n != nil },
		Apply:   func(Span) error { names += string(n); return nil },
		Damaged: func(line int, _ string) { damaged = append(damaged, line) },
	})
	return names, damaged, err
}

func TestDamageCostsOnlyItsLine(t *testing.T) {
	const one, two = `{"n":1}`, `{"n":2}`
	utf16 := func(order unicode.Endianness) string {
		text, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(one + "\r\n" + two)
		require.NoError(t, err)
		return text
	}
	padded := func(size int) string { return `{"n":2,"x":"` + strings.Repeat("x", size) + `"}` }
	for name, test := range map[string]struct {
		content string
		damaged []int
	}{
		"byte order mark":        {"\ufeff" + one + "\n" + two, nil},
		"UTF-16LE":               {utf16(unicode.LittleEndian), nil},
		"UTF-16BE":               {utf16(unicode.BigEndian), nil},
		"blank lines":            {one + "\r\n\r\n" + two + "\r\n", nil},
		"NULs":                   {one + "\n\x00\x00" + two + "\n\x00", nil},
		"lost line feed":         {one + two, nil},
		"half-written last line": {one + "\n" + two + "\n" + `{"n":3,"x":"a`, nil},
		"long line":              {one + "\n" + padded(1<<20) + "\n", nil},
		"line over the limit":    {one + "\n" + padded(MaxLine) + "\n" + two, []int{2}},
		"glued to a cut string":  {one + "\n" + `{"n":3,"x":"a` + two + "\n", []int{2}},
		"glued to a cut object":  {one + "\n" + `{"n":3,"x":` + two + "\n", []int{2}},
		"lookalike in debris":    {one + "\n" + `{"x":[{"n":9},"a` + two + "\n", []int{2}},
		"first line":             {"junk\n" + one + "\n" + two, []int{1}},
		"too deep":               {one + "\n" + strings.Repeat(`{"a":`, 1e6) + "\n" + two, []int{2}},
		"many false starts":      {one + "\n" + strings.Repeat(`{"`, 1e6) + "\n" + two, []int{2}},
	} {
		t.Run(name, func(t *testing.T) {
			names, damaged, err := records(t, test.content)
			require.NoError(t, err)
			assert.Equal(t, "12", names)
			assert.Equal(t, test.damaged, damaged)
		})
	}
}

func TestUnreadableFiles(t *testing.T) {
	_, damaged, err := records(t, "\x89PNG\r\n\x1a\n")
	require.ErrorIs(t, err, sources.ErrNotALog)
	assert.Empty(t, damaged)

	dir := t.TempDir()
	_, err = Open(dir)
	assert.ErrorContains(t, err, dir+": not a regular file")
}

func TestSplit(t *testing.T) {
	long := `"` + strings.Repeat(`\\\"}`, 200_000) + `"`
	f := open(t, "{\"a\": [1,{\"b\":2}],\n\"c,:\":"+long+`,"d":{"e`)
	got := map[string]string{}
	err := f.Split(f.Whole(), '{', func(key string, value Span) error {
		text, err := f.Copy(value)
		got[key] = string(text)
		return err
	})
	require.ErrorIs(t, err, rawjson.ErrTruncated)
	assert.Equal(t, map[string]string{"a": `[1,{"b":2}]`, "c,:": long, "d": `{"e`}, got)
}
