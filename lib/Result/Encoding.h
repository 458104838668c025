// Structs as bytes. The encoding is CBOR, JSON's binary form, because paths and
// source text need not be UTF-8 and must come back byte for byte.
#ifndef WARPLINT_RESULT_ENCODING_H
#define WARPLINT_RESULT_ENCODING_H

#include "Result/Result.h"

#include <nlohmann/json.hpp>
#include <optional>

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

template <typename T> nlohmann::json encode(const T &Value) {
  using nlohmann::json;
  if constexpr (IsOptional<T>) {
    return Value ? encode(*Value) : json();
  } else if constexpr (IsVector<T> || IsArray<T>) {
    json Items = json::array();
    for (const auto &Item : Value)
      Items.push_back(encode(Item));
    return Items;
  } else if constexpr (requires { members(Value); }) {
    json Items = json::array();
    std::apply([&](auto &...Member) { (Items.push_back(encode(Member)), ...); },
               members(Value));
    return Items;
  } else {
    return Value;
  }
}

template <typename T> void decode(const nlohmann::json &From, T &Value) {
  if constexpr (IsOptional<T>) {
    if (!From.is_null())
      decode(From, Value.emplace());
  } else if constexpr (IsVector<T>) {
    for (const nlohmann::json &Item : From)
      decode(Item, Value.emplace_back());
  } else if constexpr (IsArray<T>) {
    for (size_t I = 0; I < Value.size(); ++I)
      decode(From.at(I), Value[I]);
  } else if constexpr (requires { members(Value); }) {
    size_t Next = 0;
    std::apply([&](auto &...Member) { (decode(From.at(Next++), Member), ...); },
               members(Value));
  } else {
    From.get_to(Value);
  }
}

template <typename T> std::string toBytes(const T &Value) {
  std::string Bytes;
  nlohmann::json::to_cbor(encode(Value), Bytes);
  return Bytes;
}

/// Nothing if \p Bytes are not what toBytes() writes.
template <typename T> std::optional<T> fromBytes(std::string_view Bytes) {
  try {
    T Value;
    decode(nlohmann::json::from_cbor(Bytes), Value);
    return Value;
  } catch (const nlohmann::json::exception &) {
    return std::nullopt;
  }
}

} // namespace warplint

#endif
