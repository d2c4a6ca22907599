package indexer

import (
	"encoding/binary"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"sync"

	"github.com/cespare/xxhash/v2"

	"github.com/chronicle/chronicle/client/sources"
)

// version goes up whenever the indexer itself would take more from the same log.
const version = 1

// statAll looks at the jobs' files on every core, and returns the jobs whose logs exist. That is most of what a
// command does when nothing has changed.
func (x *Indexer) statAll(jobs []job) []job {
	const atOnce = 250
	var group sync.WaitGroup
	for part := range slices.Chunk(jobs, max(atOnce, len(jobs)/(2*runtime.GOMAXPROCS(0)))) {
		group.Go(func() {
			for i := range part {
				x.stat(&part[i])
			}
		})
	}
	group.Wait()
	return slices.DeleteFunc(jobs, func(j job) bool { return j.statDigest == 0 })
}

// stat sets a job's modified and statDigest, unless its log does not exist.
func (x *Indexer) stat(j *job) {
	info, err := os.Stat(j.log.Path)
	if sources.Missing(err) {
		return
	} else if err == nil {
		j.modified = info.ModTime().Unix()
	}
	facts := append(make([]int64, 0, 16), version, int64(j.source.Version()), int64(x.Keep.Prompt), int64(x.Keep.Response))
	if j.log.Extra != "" {
		facts = append(facts, int64(xxhash.Sum64String(j.log.Extra)))
	}
	j.statDigest = StatDigest(j.log.Companions, appendStat(facts, info)...)
}

// StatDigest digests the size, time and mode of files, which need not exist, and any other facts. It is never zero.
func StatDigest(paths []string, facts ...int64) uint64 {
	for _, path := range paths {
		info, _ := os.Stat(path)
		facts = appendStat(facts, info)
	}
	encoded, _ := binary.Append(nil, binary.LittleEndian, facts) // a slice of integers always encodes
	return xxhash.Sum64(encoded) | 1
}

// appendStat takes nil for a file that could not be looked at.
func appendStat(facts []int64, info fs.FileInfo) []int64 {
	if info != nil {
		facts = append(facts, info.Size(), info.ModTime().UnixNano(), int64(info.Mode()))
	}
	return append(facts, -1)
}
