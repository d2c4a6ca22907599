package indexer

import (
	"maps"
	"os"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"
	"google.golang.org/protobuf/proto"

	"github.com/chronicle/chronicle/client/sources"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

const (
	// mostFollowed is how many logs are held in memory, and followFor how long after one last changed.
	mostFollowed = 8
	followFor    = 15 * time.Minute
	// largestFollowed bounds that memory, which is a few percent of a log's size.
	largestFollowed = 256 << 20
)

// followed has the tails of the logs that are being written. A nil one follows nothing.
type followed struct {
	mu    sync.Mutex
	tails map[string]*tail
}

// A tail is a log that is being followed. Its source parses only what was appended, and only the turns
// that changed go through ingest again.
type tail struct {
	read sources.Tail
	used time.Time
	// names has the hash that ingest gave each turn, by the turn's digest.
	names map[uint64]uint64
}

// Follow makes later runs keep the logs that are being written in memory, and read only what they gain.
func (x *Indexer) Follow() { x.followed = &followed{tails: map[string]*tail{}} }

// FollowOn makes the indexer go on with the logs that another one followed.
func (x *Indexer) FollowOn(from *Indexer) { x.followed = from.followed }

// tailOf returns a log's tail, or nil if the log is not worth following or cannot be followed.
func (f *followed) tailOf(j job, keep sources.Keep) *tail {
	follower, ok := j.source.(sources.Follower)
	if f == nil || !ok {
		return nil
	}
	f.expire()
	f.mu.Lock()
	defer f.mu.Unlock()
	info, err := os.Stat(j.log.Path)
	if err != nil || info.Size() > largestFollowed || time.Since(info.ModTime()) > followFor {
		delete(f.tails, j.log.Path)
		return nil
	}
	t := f.tails[j.log.Path]
	if t == nil {
		if len(f.tails) >= mostFollowed {
			return nil
		}
		t = &tail{read: follower.Follow(j.log, keep), names: map[uint64]uint64{}}
		f.tails[j.log.Path] = t
	}
	t.used = time.Now()
	return t
}

func (f *followed) expire() {
	if f != nil {
		f.mu.Lock()
		defer f.mu.Unlock()
		maps.DeleteFunc(f.tails, func(_ string, t *tail) bool { return time.Since(t.used) > followFor })
	}
}

// forget drops a tail whose turns the store no longer has.
func (f *followed) forget(path string) {
	if f != nil {
		f.mu.Lock()
		defer f.mu.Unlock()
		delete(f.tails, path)
	}
}

// recognises lists a turn in a draft by its hash, if the store has it and no turn before it is still to be sent.
func (t *tail) recognises(turn *chroniclev1.Turn, d *draft) bool {
	encoded, _ := proto.Marshal(turn) // one that does not encode is refused when it is sent
	digest := xxhash.Sum64(encoded)
	if hash, ok := t.names[digest]; ok && len(d.turns) == 0 {
		d.staged = append(d.staged, hash)
		return true
	}
	d.digests = append(d.digests, digest)
	return false
}

func (t *tail) learn(digests, hashes []uint64) {
	for i := range min(len(digests), len(hashes)) {
		t.names[digests[i]] = hashes[i]
	}
}
