package expression

import (
	"encoding/base64"
	"reflect"
	"slices"
	"time"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
	"k8s.io/kube-openapi/pkg/validation/strfmt"

	"github.com/kyaml/kyaml/schema/internal/structural"
	"github.com/kyaml/kyaml/schema/internal/verdict"
)

// valueOf shows a value to CEL. A map is read only as far as the rule asks, so
// that a placeholder elsewhere in it does not silence the rule.
func (r *Runner) valueOf(v verdict.Value, shape *structural.Shape) ref.Val {
	known, found := r.values[v.ID()]
	if !found {
		if shape == nil {
			shape = new(structural.Shape)
		}
		known = r.convert(v, shape)
		r.values[v.ID()] = known
	}
	return known
}

func (r *Runner) convert(v verdict.Value, shape *structural.Shape) ref.Val {
	switch kind := v.Type(); kind {
	case verdict.Null:
		return types.NullValue
	case verdict.Boolean:
		return types.Bool(v.RawBool())
	case verdict.Integer, verdict.Float:
		if kind == verdict.Float || shape.Type == "number" {
			return types.Double(v.RawNumber())
		}
		return types.Int(v.RawNumber())
	case verdict.String:
		return stringValue(v.RawText(), shape.Format)
	case verdict.Map:
		return &object{r, v, shape}
	case verdict.List:
		var items []ref.Val
		for item := range v.All() {
			items = append(items, r.valueOf(item, shape.Element))
		}
		return newList(items, shape)
	}
	return types.NewErr("the value is not known yet")
}

func stringValue(text, format string) ref.Val {
	var value any = text
	var err error
	switch format {
	case "byte":
		value, err = base64.StdEncoding.DecodeString(text)
	case "duration":
		value, err = strfmt.ParseDuration(text)
	case "date":
		value, err = time.Parse(time.DateOnly, text)
	case "date-time":
		var moment strfmt.DateTime
		moment, err = strfmt.ParseDateTime(text)
		value = time.Time(moment)
	}
	if err != nil {
		return types.WrapErr(err)
	}
	return types.DefaultTypeAdapter.NativeToValue(value)
}

// An object is a map of the resource, with fields or with any keys.
type object struct {
	runner *Runner
	value  verdict.Value
	shape  *structural.Shape
}

func (o *object) Find(key ref.Val) (ref.Val, bool) {
	text, _ := key.(types.String)
	name := string(text)
	if o.shape.Element == nil {
		name = unescape(name)
	}
	entry := o.value.Entry(name)
	if entry.Peek() != verdict.Null {
		return o.runner.valueOf(entry, o.shape.Child(name)), true
	}
	if entry.Exists(); name == "name" && o.value.Name() == "metadata" && o.value.Has("generateName") {
		entry.Doubt() // the server makes one
	}
	// A field that is null counts as absent, and a map's entry only if it is dropped.
	if o.shape.Element != nil && entry.Name() == name && !o.shape.Drops(entry) {
		return types.NullValue, true
	}
	return nil, false
}

func (o *object) Get(key ref.Val) ref.Val {
	if value, found := o.Find(key); found {
		return value
	}
	return types.NewErr("no such key: %v", key)
}

func (o *object) Contains(key ref.Val) ref.Val {
	_, found := o.Find(key)
	return types.Bool(found)
}

func (o *object) keys() traits.Lister {
	var names []string
	for entry := range o.value.All() {
		if !o.shape.Drops(entry) {
			names = append(names, entry.Name())
		}
	}
	return types.NewStringList(types.DefaultTypeAdapter, names)
}

func (o *object) Iterator() traits.Iterator { return o.keys().Iterator() }

func (o *object) Size() ref.Val { return o.keys().Size() }

func (o *object) Equal(other ref.Val) ref.Val {
	entries, isMap := other.(traits.Mapper)
	if !isMap || o.runner.ctx.Err() != nil || o.Size() != entries.Size() {
		return types.False
	}
	for it := o.Iterator(); it.HasNext() == types.True; {
		key := it.Next()
		own, has := o.Find(key)
		if theirs, found := entries.Find(key); has != found || has && types.Equal(own, theirs) != types.True {
			return types.False
		}
	}
	return types.True
}

func (o *object) Type() ref.Type { return types.MapType }

func (o *object) Value() any { return o.value.Decode() }

func (o *object) ConvertToNative(to reflect.Type) (any, error) {
	return types.DefaultTypeAdapter.NativeToValue(o.Value()).ConvertToNative(to)
}

func (o *object) ConvertToType(to ref.Type) ref.Val {
	switch to {
	case types.TypeType:
		return types.MapType
	case types.MapType:
		return o
	}
	return types.NoSuchOverloadErr()
}

// A keyedList is a list of the type set or map. Its order does not count, and a sum has each key once.
type keyedList struct {
	traits.Lister
	items []ref.Val
	shape *structural.Shape
}

func newList(items []ref.Val, shape *structural.Shape) ref.Val {
	list := types.NewRefValList(types.DefaultTypeAdapter, items)
	if shape.ListType == "set" || shape.ListType == "map" {
		return &keyedList{list, items, shape}
	}
	return list
}

// keyOf tells items apart. Those of the resource have their keys spelled, and CEL's own scalars are their keys.
func (l *keyedList) keyOf(item ref.Val) any {
	switch item := item.(type) {
	case *object:
		if l.shape.ListType == "set" {
			return item.value.Key()
		}
		key := ""
		for _, name := range l.shape.Keys {
			key += item.value.Get(name).Key() + "\x00"
		}
		return key
	case types.Bytes:
		return string(item)
	case traits.Sizer:
		if _, isString := item.(types.String); !isString {
			return new(int)
		}
	}
	return item
}

func (l *keyedList) places() map[any]int {
	places := make(map[any]int, len(l.items))
	for i, item := range l.items {
		places[l.keyOf(item)] = i
	}
	return places
}

func (l *keyedList) Equal(other ref.Val) ref.Val {
	list, isList := other.(traits.Lister)
	if !isList || l.Size() != list.Size() {
		return types.False
	}
	if l.Lister.Equal(list) == types.True {
		return types.True
	}
	places := l.places()
	for it := list.Iterator(); it.HasNext() == types.True; {
		item := it.Next()
		if i, found := places[l.keyOf(item)]; !found || types.Equal(l.items[i], item) != types.True {
			return types.False
		}
	}
	return types.True
}

func (l *keyedList) Add(other ref.Val) ref.Val {
	list, isList := other.(traits.Lister)
	if !isList {
		return types.MaybeNoSuchOverloadErr(other)
	}
	items, places := slices.Clone(l.items), l.places()
	for it := list.Iterator(); it.HasNext() == types.True; {
		item := it.Next()
		if i, found := places[l.keyOf(item)]; found {
			items[i] = item
		} else {
			places[l.keyOf(item)], items = len(items), append(items, item)
		}
	}
	return newList(items, l.shape)
}
