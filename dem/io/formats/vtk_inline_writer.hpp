// VTK's XML writers, with the arrays as base64 inside the XML. Raw bytes after the XML would be
// smaller, but many builds of ParaView cannot read them since expat 2.6.
#pragma once

#include <vtkBase64OutputStream.h>
#include <vtkBase64Utilities.h>
#include <vtkNew.h>
#include <vtkObjectFactory.h>

#include <algorithm>
#include <vector>

namespace grainpack {

/// Encodes a block at a time. Its base class writes each four characters on their own.
class BlockEncoder : public vtkBase64OutputStream {
 public:
  static BlockEncoder* New() { VTK_STANDARD_NEW_BODY(BlockEncoder); }

  int Write(const void* data, std::size_t length) override {
    // Bytes go in threes, and the base class carries the odd ones from call to call.
    const auto* bytes = static_cast<const unsigned char*>(data);
    const std::size_t head = std::min<std::size_t>((3 - BufferLength) % 3, length);
    const std::size_t body = (length - head) / 3 * 3;
    if (vtkBase64OutputStream::Write(bytes, head) == 0) return 0;
    text_.resize(body / 3 * 4);
    vtkBase64Utilities::Encode(bytes + head, body, text_.data());
    if (!Stream->write(reinterpret_cast<const char*>(text_.data()), std::ssize(text_))) return 0;
    return vtkBase64OutputStream::Write(bytes + head + body, length - head - body);
  }

 private:
  std::vector<unsigned char> text_;
};

template <class XmlWriter>
class InlineWriter : public XmlWriter {
 public:
  static InlineWriter* New() { VTK_STANDARD_NEW_BODY(InlineWriter); }

  std::streambuf* sink = nullptr;

 private:
  InlineWriter() {
    this->SetDataModeToBinary();
    // Random coordinates hardly compress.
    this->SetCompressorTypeToNone();
    this->SetHeaderTypeToUInt64();
    this->SetBlockSize(1 << 18);
    XmlWriter::SetDataStream(vtkNew<BlockEncoder>());
  }

  int StartFile() override {
    this->Stream->rdbuf(sink);
    return XmlWriter::StartFile();
  }
};

}  // namespace grainpack
