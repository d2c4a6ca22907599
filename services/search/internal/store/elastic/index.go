package elastic

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/elastic/go-elasticsearch/v8/esapi"

	"github.com/chronicle/chronicle/services/search/internal/index/analysis"
)

var (
	//go:embed sessions.json
	sessionsMapping []byte
	//go:embed records.json
	recordsMapping []byte
)

// A version says how an index of sessions was written.
type version struct {
	// Format goes up with every change to sessions.json or to the documents. Migrate then rebuilds the index.
	Format   int `json:"format"`
	Analyzer int `json:"analyzer"`
}

var current = version{Format: 2, Analyzer: analysis.Version}

func (v version) newerThan(other version) bool {
	return v.Format > other.Format || v.Format == other.Format && v.Analyzer > other.Analyzer
}

// writeAlias names the alias through which this release writes to an index. It exists only if the
// index does and has this release's version, so no write lands in an index that it was not
// worked out for, whether a rebuild or an upgrade is under way.
func (s *Store) writeAlias(index string) string {
	return fmt.Sprintf("%s-write-%d.%d", index, s.version.Format, s.version.Analyzer)
}

// startTimeout is how long new indices may take to get their shards.
const startTimeout = 30 * time.Second

// prepare creates what is missing. Replicas that start together all try to create the same
// indices, each with its aliases in one step, and it does not matter which of them succeeds.
func (s *Store) prepare(ctx context.Context) error {
	first := s.sessions + "-1"
	if err := s.ensure(ctx, s.sessions, first, s.sessionsIndex(first)); err != nil {
		return err
	}
	if err := s.ensure(ctx, s.records, s.records+"-1", s.definition(recordsMapping, 1)); err != nil {
		return err
	}
	if err := s.ensure(ctx, s.spans(), s.spans()+"-1", s.definition(spansMapping, max(1, s.settings.Shards))); err != nil {
		return err
	}
	if _, stored, err := s.describe(ctx, s.sessions); err != nil {
		return err
	} else if stored.newerThan(s.version) {
		return fmt.Errorf("the index has format %d.%d and this release reads up to %d.%d; upgrade Chronicle",
			stored.Format, stored.Analyzer, s.version.Format, s.version.Analyzer)
	}
	for deadline := time.Now().Add(startTimeout); ; {
		if err := s.Ping(ctx); err == nil || time.Now().After(deadline) {
			return err
		}
		if err := pause(ctx, 100*time.Millisecond); err != nil {
			return err
		}
	}
}

func (s *Store) ensure(ctx context.Context, alias, index string, definition object) error {
	if _, _, err := s.describe(ctx, alias); !refusedWith(err, http.StatusNotFound) {
		return err
	}
	// Only one index can be an alias's write index, so it never comes to have two.
	definition["aliases"].(object)[alias] = object{"is_write_index": true}
	err := s.create(ctx, index, definition)
	if _, _, missing := s.describe(ctx, alias); err != nil && missing != nil {
		return err
	}
	return nil
}

// create creates an index. Its error has the engine's reason, since the request holds nobody's text.
func (s *Store) create(ctx context.Context, index string, definition object) error {
	err := s.do(ctx, esapi.IndicesCreateRequest{Index: index, Body: encode(definition)}, nil)
	if err == nil {
		return nil
	}
	if refused, ok := errors.AsType[*refusal](err); ok && !strings.Contains(err.Error(), refused.Reason) {
		err = fmt.Errorf("%w: %s", err, refused.Reason)
	}
	if strings.Contains(err.Error(), "serverless mode") {
		err = fmt.Errorf("%w; Chronicle cannot run on Elastic Cloud Serverless, which has no custom routing: use Elastic Cloud Hosted, or a cluster of your own", err)
	}
	return fmt.Errorf("create the index %s: %w", index, err)
}

func (s *Store) sessionsIndex(name string) object {
	definition := s.definition(sessionsMapping, max(1, s.settings.Shards))
	definition["mappings"].(object)["_meta"] = s.version
	definition["aliases"].(object)[s.writeAlias(name)] = object{}
	return definition
}

func (s *Store) definition(mapping []byte, shards int) object {
	var mappings object
	_ = json.Unmarshal(mapping, &mappings) // it is embedded, and no test would pass if it were malformed
	settings := object{"number_of_shards": shards, "merge.policy.expunge_deletes_allowed": 0}
	if s.settings.Replicas > 0 {
		settings["number_of_replicas"] = s.settings.Replicas
	} else {
		settings["auto_expand_replicas"] = "0-1"
	}
	return object{"settings": settings, "mappings": mappings, "aliases": object{}}
}

// describe returns the index behind an alias, and its version.
func (s *Store) describe(ctx context.Context, alias string) (string, version, error) {
	var reply map[string]struct {
		Mappings struct {
			Meta version `json:"_meta"`
		} `json:"mappings"`
	}
	if err := s.do(ctx, esapi.IndicesGetMappingRequest{Index: []string{alias}}, &reply); err != nil {
		return "", version{}, err
	}
	for index, description := range reply {
		if len(reply) == 1 && index != alias {
			return index, description.Mappings.Meta, nil
		}
	}
	return "", version{}, fmt.Errorf("%s must be an alias of one index; choose another elasticsearch.index_prefix", alias)
}

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
