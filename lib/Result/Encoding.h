// Structs as bytes, for workers, the cache and shards. Only the release that
// wrote them reads them, so members simply follow each other, with no names.
// Paths and source text need not be UTF-8, and come back byte for byte.
#ifndef WARPLINT_RESULT_ENCODING_H
#define WARPLINT_RESULT_ENCODING_H

#include "Result/Result.h"

#include <algorithm>
#include <optional>
#include <string_view>
#include <tuple>

namespace warplint {

template <typename T> constexpr bool IsOptional = false;
template <typename T> constexpr bool IsOptional<std::optional<T>> = true;
template <typename T> constexpr bool IsVector = false;
template <typename T> constexpr bool IsVector<std::vector<T>> = true;
template <typename T> constexpr bool IsArray = false;
template <typename T, size_t N> constexpr bool IsArray<std::array<T, N>> = true;

template <typename T, typename Struct>
concept Either = std::same_as<std::remove_const_t<T>, Struct>;

// A structured binding must name every member, so a member added to a struct
// cannot be forgotten in its encoding.
#define WARPLINT_MEMBERS(Struct, ...)                                          \
  auto members(Either<Struct> auto &Value) {                                   \
    auto &[__VA_ARGS__] = Value;                                               \
    return std::tie(__VA_ARGS__);                                              \
  }

WARPLINT_MEMBERS(Place, File, Line, Column, EndLine, EndColumn)
WARPLINT_MEMBERS(Edit, File, Offset, Old, New)

template <typename T>
  requires Either<T, std::pair<typename T::first_type, typename T::second_type>>
auto members(T &Pair) {
  return std::tie(Pair.first, Pair.second);
}

template <typename T>
concept Scalar = std::is_arithmetic_v<T> || std::is_enum_v<T>;

template <typename T> void encode(const T &Value, std::string &Bytes) {
  if constexpr (Scalar<T>) {
    Bytes.append(reinterpret_cast<const char *>(&Value), sizeof(T));
  } else if constexpr (std::same_as<T, std::string>) {
    encode(static_cast<uint32_t>(Value.size()), Bytes);
    Bytes += Value;
  } else if constexpr (IsOptional<T>) {
    encode(static_cast<uint8_t>(Value.has_value()), Bytes);
    if (Value)
      encode(*Value, Bytes);
  } else if constexpr (IsVector<T> || IsArray<T>) {
    if constexpr (IsVector<T>)
      encode(static_cast<uint32_t>(Value.size()), Bytes);
    for (const auto &Item : Value)
      encode(Item, Bytes);
  } else {
    std::apply([&](auto &...Member) { (encode(Member, Bytes), ...); },
               members(Value));
  }
}

/// Takes \p Value from the front of \p Bytes. False if they end too soon.
template <typename T> bool decode(std::string_view &Bytes, T &Value) {
  if constexpr (Scalar<T>) {
    if (Bytes.size() < sizeof(T))
      return false;
    Bytes.copy(reinterpret_cast<char *>(&Value), sizeof(T));
    Bytes.remove_prefix(sizeof(T));
    return true;
  } else if constexpr (std::same_as<T, std::string>) {
    uint32_t Size = 0;
    if (!decode(Bytes, Size) || Size > Bytes.size())
      return false;
    Value = Bytes.substr(0, Size);
    Bytes.remove_prefix(Size);
    return true;
  } else if constexpr (IsVector<T> || IsArray<T>) {
    if constexpr (IsVector<T>) {
      uint32_t Count = 0;
      if (!decode(Bytes, Count) || Count > Bytes.size())
        return false;
      Value.resize(Count);
    }
    return std::ranges::all_of(Value,
                               [&](auto &Item) { return decode(Bytes, Item); });
  } else if constexpr (IsOptional<T>) {
    uint8_t IsThere = 0;
    return decode(Bytes, IsThere) &&
           (!IsThere || decode(Bytes, Value.emplace()));
  } else {
    return std::apply(
        [&](auto &...Member) { return (decode(Bytes, Member) && ...); },
        members(Value));
  }
}

template <typename T> std::string toBytes(const T &Value) {
  std::string Bytes;
  encode(Value, Bytes);
  return Bytes;
}

/// Nothing if \p Bytes end before a whole T does, or go on after it.
template <typename T> std::optional<T> fromBytes(std::string_view Bytes) {
  T Value;
  if (!decode(Bytes, Value) || !Bytes.empty())
    return std::nullopt;
  return Value;
}

} // namespace warplint

#endif
