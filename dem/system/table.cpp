#include "dem/system/table.hpp"

namespace grainpack {

void Table::receive(lm::Transfer transfer) {
  is_shared_ = true;
  for (const auto& [name, column] : columns_) {
    column.extend(transfer.arrivals());
    transfer.send_bytes(column.data(), column.data() + rows_ * column.row_bytes, {},
                        column.row_bytes);
  }
  rows_ += transfer.arrivals();
}

void Table::pack(View<const std::uint32_t> rows, Parcel& parcel) const {
  for (const auto& [name, column] : columns_) {
    lm::Buffer<std::byte> packed(exec_, rows.size * static_cast<Index>(column.row_bytes));
    lm::for_each(exec_, rows.size,
                 lm::CopyRows{rows, column.data(), packed.data(), column.row_bytes, false});
    parcel[name_ + '.' + name] = packed.to_host();
  }
}

bool Table::unpack(const Parcel& parcel) {
  std::optional<std::size_t> more;
  for (const auto& [name, column] : columns_) {
    const auto found = parcel.find(name_ + '.' + name);
    if (found == parcel.end()) continue;
    if (!more) more = found->second.size() / column.row_bytes;
    if (found->second.size() != *more * column.row_bytes) return false;
  }
  for (const auto& [name, column] : columns_) {
    column.extend(static_cast<Index>(more.value_or(0)));
    std::byte* const added = column.data() + rows_ * column.row_bytes;
    if (const auto found = parcel.find(name_ + '.' + name); found != parcel.end()) {
      exec_.copy(added, found->second.data(), found->second.size());
    } else {
      exec_.zero(added, more.value_or(0) * column.row_bytes);
    }
  }
  rows_ += static_cast<Index>(more.value_or(0));
  return true;
}

}  // namespace grainpack
