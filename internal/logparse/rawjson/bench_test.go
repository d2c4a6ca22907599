package rawjson

import (
	"bytes"
	"encoding/json"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	goccy "github.com/goccy/go-json"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

var logs = flag.String("logs", "", "a folder of Claude Code's logs, for BenchmarkReaders")

// A tally is what a reader takes from a log: the length of each record's type and text, and its output tokens.
type tally struct{ text, tokens int }

// BenchmarkReaders compares this package with the libraries that could replace it. Each must give the same tally.
func BenchmarkReaders(b *testing.B) {
	lines, size := readLines(b)
	var want tally
	for _, line := range lines {
		withRawJSON(line, &want)
	}
	for _, reader := range []struct {
		name string
		read func([]byte, *tally)
	}{
		{"rawjson", withRawJSON},
		{"gjson", withGJSON(false)},
		{"gjson-validated", withGJSON(true)},
		{"goccy", withDecoder(goccy.Unmarshal)},
		{"standard", withDecoder(json.Unmarshal)},
	} {
		b.Run(reader.name, func(b *testing.B) {
			b.SetBytes(size)
			b.ReportAllocs()
			for b.Loop() {
				var got tally
				for _, line := range lines {
					reader.read(line, &got)
				}
				require.Equal(b, want, got)
			}
		})
	}
}

// readLines returns the whole records in the logs.
func readLines(b *testing.B) (lines [][]byte, size int64) {
	if *logs == "" {
		b.Skip("give a folder of logs with -logs")
	}
	require.NoError(b, filepath.WalkDir(*logs, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".jsonl" {
			return err
		}
		text, err := os.ReadFile(path)
		for line := range bytes.Lines(text) {
			if json.Valid(line) {
				lines, size = append(lines, line), size+int64(len(line))
			}
		}
		return err
	}))
	return lines, size
}

func withRawJSON(line []byte, t *tally) {
	var s Scanner
	s.Reset(line)
	for key := range s.Members() {
		switch string(key) {
		case "type":
			t.text += len(s.Value().Body().Decode())
		case "message":
			for key := range s.Members() {
				switch string(key) {
				case "usage":
					n, _ := s.Value().Get("output_tokens").Number()
					t.tokens += int(n)
				case "content":
					for range s.Items() {
						for key := range s.Members() {
							if string(key) == "text" {
								t.text += len(s.Value().Body().Decode())
							}
						}
					}
				}
			}
		}
	}
}

// withGJSON sees a damaged line only if it validates.
func withGJSON(validate bool) func([]byte, *tally) {
	return func(line []byte, t *tally) {
		if validate && !gjson.ValidBytes(line) {
			return
		}
		t.text += len(gjson.GetBytes(line, "type").Str)
		message := gjson.GetBytes(line, "message")
		t.tokens += int(message.Get("usage.output_tokens").Int())
		for _, text := range message.Get("content.#.text").Array() {
			t.text += len(text.Str)
		}
	}
}

func withDecoder(unmarshal func([]byte, any) error) func([]byte, *tally) {
	return func(line []byte, t *tally) {
		var record struct {
			Type    string `json:"type"`
			Message struct {
				Content json.RawMessage `json:"content"`
				Usage   struct {
					OutputTokens int `json:"output_tokens"`
				} `json:"usage"`
			} `json:"message"`
		}
		var blocks []struct {
			Text string `json:"text"`
		}
		// A record whose content is a string has no blocks.
		if unmarshal(line, &record) == nil && bytes.HasPrefix(record.Message.Content, []byte("[")) {
			_ = unmarshal(record.Message.Content, &blocks)
		}
		t.text, t.tokens = t.text+len(record.Type), t.tokens+record.Message.Usage.OutputTokens
		for _, block := range blocks {
			t.text += len(block.Text)
		}
	}
}
