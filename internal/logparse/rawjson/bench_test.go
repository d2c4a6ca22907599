package rawjson

import (
	"bytes"
	"encoding/json"
	"flag"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	goccy "github.com/goccy/go-json"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"github.com/valyala/fastjson"
)

var logs = flag.String("logs", "", "a folder of Claude Code's logs, for BenchmarkReaders")

// A tally is what a reader takes from a log: the length of each record's type and text, and its output tokens.
type tally struct{ text, tokens int }

// BenchmarkReaders compares this package with the libraries that could replace it, on real logs.
func BenchmarkReaders(b *testing.B) { compare(b, readLines(b)) }

// BenchmarkLongLine compares them on one record with 30 MB of a tool's output.
func BenchmarkLongLine(b *testing.B) {
	output := strings.Repeat(`\tglaze := kiln.Fire(\"stoneware\") // cone six\n`, 620_000)
	compare(b, [][]byte{[]byte(`{"type":"user","message":{"content":[{"content":"` + output + `"}]}}`)})
}

// compare also checks that each reader gives the same tally.
func compare(b *testing.B, lines [][]byte) {
	var want tally
	var size int64
	for _, line := range lines {
		withRawJSON(line, &want)
		size += int64(len(line))
	}
	for _, name := range slices.Sorted(maps.Keys(readers())) {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(size)
			b.ReportAllocs()
			for b.Loop() {
				var got tally
				read := readers()[name]
				for _, line := range lines {
					read(line, &got)
				}
				require.Equal(b, want, got)
			}
		})
	}
}

func readers() map[string]func([]byte, *tally) {
	return map[string]func([]byte, *tally){
		"rawjson":  withRawJSON,
		"fastjson": withFastJSON(&fastjson.Parser{}),
		"gjson":    withGJSON,
		"goccy":    withDecoder(goccy.Unmarshal),
		"standard": withDecoder(json.Unmarshal),
	}
}

// readLines returns the whole records in the logs.
func readLines(b *testing.B) (lines [][]byte) {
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
				lines = append(lines, line)
			}
		}
		return err
	}))
	return lines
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

func withFastJSON(parser *fastjson.Parser) func([]byte, *tally) {
	return func(line []byte, t *tally) {
		record, _ := parser.ParseBytes(line) // a nil record has no members
		t.text += len(record.GetStringBytes("type"))
		t.tokens += record.GetInt("message", "usage", "output_tokens")
		for _, block := range record.GetArray("message", "content") {
			t.text += len(block.GetStringBytes("text"))
		}
	}
}

func withGJSON(line []byte, t *tally) {
	t.text += len(gjson.GetBytes(line, "type").Str)
	message := gjson.GetBytes(line, "message")
	t.tokens += int(message.Get("usage.output_tokens").Int())
	for _, text := range message.Get("content.#.text").Array() {
		t.text += len(text.Str)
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
